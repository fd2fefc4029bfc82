include { fileOptions; option } from '../workflows/support'

process CATALOGUE {
    label 'process_single'

    input:
    path 'code.zip'
    path layers, stageAs: 'layers/*'
    tuple val(names), path(inputs, stageAs: 'input?/*'), val(settings)

    output:
    path 'catalogue.parquet', emit: catalogue

    script:
    """
    stressrank-task ${task.cpus} code.zip catalogue ${option('layer', layers)} ${fileOptions(names, inputs)} ${settings} --outdir .
    """

    stub:
    """
    touch catalogue.parquet
    """
}
