include { option } from '../workflows/support'

process PCA {
    label 'process_single'

    input:
    path 'code.zip'
    path 'input/samples.json'
    path 'input/counts.parquet'
    path corrected, stageAs: 'input/corrected.parquet'
    path exclude, stageAs: 'input/exclude.parquet'

    output:
    path 'pca.parquet', emit: table
    path 'pca.tsv', emit: published

    script:
    """
    stressrank-task ${task.cpus} code.zip pca --samples input/samples.json --counts input/counts.parquet \\
        ${option('corrected', corrected)} ${option('exclude', exclude)} --outdir .
    """

    stub:
    """
    touch pca.{tsv,parquet}
    """
}
