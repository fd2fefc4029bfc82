include { option } from '../workflows/support'

process FOLDS {
    label 'process_single'

    input:
    path 'code.zip'
    path 'labels.json'
    path layers, stageAs: 'layers/*'
    path families, stageAs: 'input/families.parquet'
    path 'learning.json'
    val seed

    output:
    path 'folds.parquet', emit: folds
    path 'folds.tsv', emit: published

    script:
    """
    stressrank-task ${task.cpus} code.zip folds --labels labels.json ${option('layer', layers)} ${option('families', families)} \\
        --protocol learning.json --seed ${seed} --outdir .
    """

    stub:
    """
    touch folds.{tsv,parquet}
    """
}
