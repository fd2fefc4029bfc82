include { option } from '../workflows/support'

process SAVE_MODEL {
    label 'process_single'

    input:
    path 'code.zip'
    path 'labels.json'
    path layers, stageAs: 'layers/*'
    path 'scorers/*'
    tuple path('genes.txt'), path('evidence.json'), path(references), path(species, stageAs: 'species/*'), path(id_map, stageAs: 'input/*')
    path 'catalogue.parquet'
    path esm, stageAs: 'esm'
    val settings

    output:
    path 'model', emit: model

    script:
    """
    stressrank-task ${task.cpus} code.zip save-model --labels labels.json --genes genes.txt ${option('layer', layers)} --scorers scorers --catalogue catalogue.parquet --protocol evidence.json \\
        ${option('references', references)} ${option('species', species)} ${option('id_map', id_map)} ${option('esm', esm)} ${settings} --outdir model
    """

    stub:
    """
    mkdir model
    touch model/model.json
    """
}
