include { option } from '../workflows/support'

process PCA {
    label 'process_single'

    input:
    path 'code.zip'
    path 'input/samples.tsv'
    path 'input/counts.tsv'
    path corrected, stageAs: 'input/corrected.tsv'
    path exclude, stageAs: 'input/exclude.tsv'
    val settings

    output:
    path 'pca.tsv', emit: table

    script:
    """
    stressrank-task ${task.cpus} code.zip pca --input input/samples.tsv --counts input/counts.tsv \\
        ${option('corrected', corrected)} ${option('exclude', exclude)} ${settings} --outdir .
    """
}
