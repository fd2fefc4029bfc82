include { fileOptions } from '../workflows/support'

process ENRICHMENT {
    tag "${id}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(id), path('_ranking.tsv')
    tuple val(names), path(inputs, stageAs: '_input?/*')

    output:
    path "${id}/enrichment.tsv", emit: table
    path "${id}/findings.json", emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip enrichment --ranking _ranking.tsv ${fileOptions(names, inputs)} --outdir ${id}
    """
}
