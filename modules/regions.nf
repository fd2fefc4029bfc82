process REGIONS {
    tag "${id}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(id), path('_ranking.tsv')
    path '_regions.tsv'

    output:
    path "${id}/regions.tsv", emit: table

    script:
    """
    stressrank-task ${task.cpus} code.zip regions --ranking _ranking.tsv --regions _regions.tsv --outdir ${id}
    """
}
