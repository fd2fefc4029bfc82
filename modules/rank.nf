include { option } from '../workflows/support'

process RANK {
    tag "${stress.id}"
    label 'process_medium'

    input:
    path 'code.zip'
    val stress
    path 'labels.json'
    path layers, stageAs: '_layers/*'
    path 'folds.tsv'
    path 'learning.json'
    val settings

    output:
    path "${stress.id}", emit: results

    script:
    """
    stressrank-task ${task.cpus} code.zip rank ${option('stress', stress.name)} --labels labels.json \\
        ${option('layer', layers)} --folds folds.tsv --protocol learning.json ${settings} --outdir ${stress.id}
    """
}
