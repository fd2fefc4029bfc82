include { option } from '../workflows/support'

process COEXPRESSION {
    tag "${meta.id}"
    label 'process_medium'

    input:
    path 'code.zip'
    val meta
    path 'input/samples.json'
    path 'input/counts.parquet'
    path exclude, stageAs: 'input/exclude.parquet'

    output:
    path 'modules_*.parquet', emit: modules, optional: true
    path '*.parquet', emit: tables, optional: true
    path '*.tsv', emit: published, optional: true
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip coexpression --samples input/samples.json --counts input/counts.parquet \\
        ${option('group', meta.name)} ${option('exclude', exclude)} --outdir .
    """

    stub:
    """
    touch modules_${meta.id}.{tsv,parquet} findings.json
    """
}
