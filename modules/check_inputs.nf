include { fileOptions } from '../workflows/support'

process CHECK_INPUTS {
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(names), path(inputs, stageAs: 'input?/*'), val(settings)

    output:
    path 'checked', emit: checked

    script:
    """
    stressrank-task ${task.cpus} code.zip check ${fileOptions(names, inputs)} ${settings} --exit_zero --outdir checked
    """
}
