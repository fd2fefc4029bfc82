include { option } from '../workflows/support'

process APPLY_MODEL {
    tag "${stress.id}"
    label 'process_medium'

    input:
    path 'code.zip'
    val stress
    // Nextflow does not see a change inside a folder, so the manifest's checksum comes with it.
    tuple path('_model'), val(checksum)
    path 'gene_ids.txt'
    path layers, stageAs: '_layers/*'
    val seed

    output:
    path "${stress.id}/*", emit: results

    script:
    """
    stressrank-task ${task.cpus} code.zip apply-model --model _model ${option('stress', stress.name)} --gene_ids gene_ids.txt \\
        ${option('layer', layers)} --seed ${seed} --outdir .
    """
}
