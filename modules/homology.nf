process HOMOLOGY {
    label 'process_medium'

    input:
    path 'code.zip'
    path 'proteins.faa'
    path 'references.faa'
    val settings

    output:
    path 'hits.parquet', emit: hits

    script:
    """
    stressrank-task ${task.cpus} code.zip homology --proteins proteins.faa --references references.faa ${settings} --output hits.parquet
    """

    stub:
    """
    touch hits.parquet
    """
}
