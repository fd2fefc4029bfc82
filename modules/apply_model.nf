include { option } from '../workflows/support'

process APPLY_MODEL {
    tag "${meta.id}"
    label 'process_medium'

    input:
    path 'code.zip'
    val meta
    // Nextflow does not see a change inside a folder, so the manifest's checksum comes with it.
    tuple path('_model'), val(checksum)
    tuple path('gene_ids.txt'), path(id_map, stageAs: '_input/*')
    path layers, stageAs: '_layers/*'
    path 'catalogue.parquet'
    val seed

    output:
    tuple val(meta), path("${meta.id}/*", arity: '1..*'), emit: results
    tuple val(meta), path("${meta.id}/ranking.parquet"), emit: ranking

    script:
    """
    stressrank-task ${task.cpus} code.zip apply-model --model _model ${option('stress', meta.name)} --gene_ids gene_ids.txt \\
        ${option('id_map', id_map)} ${option('layer', layers)} --catalogue catalogue.parquet --seed ${seed} --outdir .
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/ranking.{tsv,parquet}
    """
}
