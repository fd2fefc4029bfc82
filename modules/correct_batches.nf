process CORRECT_BATCHES {
    label 'process_medium'

    input:
    path 'code.zip'
    path 'input/samples.tsv'
    path 'input/counts.tsv'
    val settings

    output:
    path 'corrected_counts.tsv', emit: counts
    path 'uncorrected_genes.tsv', emit: uncorrected
    path 'versions.yml', emit: versions
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip correct-batches --input input/samples.tsv --counts input/counts.tsv ${settings} --outdir .
    """
}
