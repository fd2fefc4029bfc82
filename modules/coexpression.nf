include { option } from '../workflows/support'

process COEXPRESSION {
    tag "${group.id}"
    label 'process_medium'

    input:
    path 'code.zip'
    val group
    path 'input/samples.tsv'
    path 'input/counts.tsv'
    path exclude, stageAs: 'input/exclude.tsv'
    val settings

    output:
    path '*.tsv', emit: tables, optional: true
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip coexpression --input input/samples.tsv --counts input/counts.tsv \\
        ${option('group', group.name)} ${option('exclude', exclude)} ${settings} --outdir .
    """
}
