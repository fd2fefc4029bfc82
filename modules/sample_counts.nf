process SAMPLE_COUNTS {
    label 'process_single'

    input:
    path 'code.zip'
    path 'read_samples.json'
    path 'samples/*'
    val settings

    output:
    tuple path('counts_from_reads.tsv'), path('problems.json'), emit: counts
    path 'read_quality.tsv', emit: quality
    path 'stressrank_mqc.json', emit: log
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip sample-counts --samples read_samples.json --folder samples ${settings} --outdir .
    """
}
