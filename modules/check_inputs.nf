include { fileOptions } from '../workflows/support'

// Its stub is the real step, since its plan says which steps there are.
process CHECK_INPUTS {
    label 'process_single'

    input:
    path 'code.zip'
    tuple val(names), path(inputs, stageAs: 'input?/*'), val(settings), val(stamp)

    output:
    path 'checked', emit: checked

    script:
    """
    stressrank-task ${task.cpus} code.zip check ${fileOptions(names, inputs)} ${settings} --exit_zero --outdir checked
    """

    stub:
    """
    stressrank-task ${task.cpus} code.zip check ${fileOptions(names, inputs)} ${settings} --exit_zero --outdir checked
    """
}
