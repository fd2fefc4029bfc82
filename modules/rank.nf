include { option } from '../workflows/support'

process RANK {
    tag "${meta.id}"
    label 'process_medium'
    ext tool: { meta.deep ? 'deep' : 'python' }

    input:
    path 'code.zip'
    val meta
    path 'labels.json'
    path layers, stageAs: '_layers/*'
    path clusters, stageAs: '_clusters/*'
    path 'folds.parquet'
    path 'catalogue.parquet'
    path 'learning.json'
    val seed

    output:
    tuple val(meta), path("${meta.id}/*", arity: '1..*'), emit: results
    tuple val(meta), path("${meta.id}/ranking.parquet"), emit: ranking
    path "_scorers/${meta.id}", emit: scorers

    script:
    """
    stressrank-task ${task.cpus} code.zip rank ${option('stress', meta.name)} --labels labels.json ${option('layer', layers)} \\
        ${option('clusters', clusters)} --folds folds.parquet --catalogue catalogue.parquet --protocol learning.json --seed ${seed} --outdir .
    """

    stub:
    """
    mkdir -p ${meta.id} _scorers/${meta.id}
    touch ${meta.id}/ranking.{tsv,parquet}
    """
}
