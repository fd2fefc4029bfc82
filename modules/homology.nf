process HOMOLOGY {
    label 'process_medium'

    input:
    path 'code.zip'
    path 'proteins.faa'
    path 'references.faa'

    output:
    path 'hits.parquet', emit: hits

    script:
    """
    stressrank-task ${task.cpus} code.zip homology --proteins proteins.faa --references references.faa --output hits.parquet
    """

    stub:
    """
    touch hits.parquet
    """
}
