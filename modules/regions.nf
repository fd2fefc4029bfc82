process REGIONS {
    tag "${meta.id}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(meta), path('_ranking.parquet')
    path '_regions.parquet'

    output:
    tuple val(meta), path("${meta.id}/regions.*", arity: '2'), emit: results

    script:
    """
    stressrank-task ${task.cpus} code.zip regions --ranking _ranking.parquet --regions _regions.parquet --outdir ${meta.id}
    """

    stub:
    """
    mkdir ${meta.id}
    touch ${meta.id}/regions.{tsv,parquet}
    """
}
