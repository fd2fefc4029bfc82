process CORRECT_BATCHES {
    label 'process_medium'

    input:
    path 'code.zip'
    path 'input/samples.json'
    path 'input/counts.parquet'

    output:
    path 'corrected_counts.parquet', emit: counts
    path 'uncorrected_genes.parquet', emit: uncorrected
    path '*.tsv', emit: published
    path 'versions.yml', emit: versions
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip correct-batches --samples input/samples.json --counts input/counts.parquet --outdir .
    """

    stub:
    """
    touch {corrected_counts,uncorrected_genes}.{tsv,parquet} versions.yml findings.json
    """
}
