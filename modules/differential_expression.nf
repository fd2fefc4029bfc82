process DIFFERENTIAL_EXPRESSION {
    label 'process_medium'

    input:
    path 'code.zip'
    path 'input/samples.tsv'
    path 'input/counts.tsv'
    val settings

    output:
    path '*.tsv', emit: tables
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip de --input input/samples.tsv --counts input/counts.tsv ${settings} --outdir .
    """
}
