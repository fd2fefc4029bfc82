include { option } from '../workflows/support'

process MERGE_COUNTS {
    label 'process_single'

    input:
    path 'code.zip'
    path 'input/samples.json'
    path counts, stageAs: 'counts?/*'
    val settings

    output:
    tuple path('counts.parquet'), path('problems.json'), emit: counts
    path 'counts.tsv', emit: published
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip merge-counts --samples input/samples.json \\
        ${option('counts', counts)} ${settings} --outdir .
    """

    stub:
    """
    touch counts.{tsv,parquet} findings.json
    echo '[]' > problems.json
    """
}
