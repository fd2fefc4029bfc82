include { option } from '../workflows/support'

process SAMPLE_COUNTS {
    label 'process_single'

    input:
    path 'code.zip'
    path 'read_samples.json'
    path 'samples/*'
    path genes, stageAs: 'transcripts/*'
    val settings

    output:
    tuple path('counts_from_reads.parquet'), path('problems.json'), emit: counts
    path 'read_quality.parquet', emit: quality
    path 'read_quality.tsv', emit: published
    path 'stressrank_mqc.json', emit: log
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip sample-counts --samples read_samples.json --folder samples ${option('genes_of_transcripts', genes)} \\
        ${settings} --outdir .
    """

    stub:
    """
    touch counts_from_reads.parquet read_quality.{tsv,parquet} stressrank_mqc.json findings.json
    echo '[]' > problems.json
    """
}
