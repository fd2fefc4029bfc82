include { fileOptions } from '../workflows/support'

process ENRICHMENT {
    tag "${meta.id}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(meta), path('_ranking.parquet')
    tuple val(names), path(inputs, stageAs: '_input?/*'), val(settings)

    output:
    tuple val(meta), path("${meta.id}/enrichment.*", arity: '2'), emit: results
    path "${meta.id}/findings.json", emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip enrichment --ranking _ranking.parquet ${fileOptions(names, inputs)} ${settings} --outdir ${meta.id}
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/enrichment.{tsv,parquet} ${meta.id}/findings.json
    """
}
