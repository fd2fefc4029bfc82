include { option } from '../workflows/support'

process FETCH_PRESET {
    tag "${parameter}"
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(parameter), val(folder)
    path preset, stageAs: 'input/*'
    val attempts

    output:
    tuple val(parameter), path("${folder}"), emit: folder

    script:
    """
    stressrank-task ${task.cpus} code.zip fetch-preset ${option('preset', preset)} ${option('parameter', parameter)} \\
        --attempts ${attempts} --outdir partial
    mv partial ${folder}
    """
}
