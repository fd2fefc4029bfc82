include { option } from '../workflows/support'

process MERGE_COUNTS {
    label 'process_single'

    input:
    path 'code.zip'
    path 'input/samples.tsv'
    path counts, stageAs: 'counts?/*'
    val settings

    output:
    tuple path('counts.tsv'), path('problems.json'), emit: counts
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip merge-counts --input input/samples.tsv \\
        ${option('counts', counts)} ${settings} --outdir .
    """
}
