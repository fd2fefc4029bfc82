// Its stub is the real step, since the input check reads its files.
process SIMULATE {
    label 'process_single'

    input:
    path 'code.zip'

    output:
    path 'simulated_inputs', emit: study

    script:
    """
    stressrank-task ${task.cpus} code.zip simulate --outdir simulated_inputs
    """

    stub:
    """
    stressrank-task ${task.cpus} code.zip simulate --outdir simulated_inputs
    """
}
