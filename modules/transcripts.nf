include { fileOptions } from '../workflows/support'

process TRANSCRIPTS {
    label 'process_low'

    input:
    path 'code.zip'
    tuple val(names), path(inputs, stageAs: 'input?/*'), val(settings)

    output:
    path 'transcripts.fa', emit: fasta
    path 'decoys.fa', emit: decoys
    path 'genes_of_transcripts.txt', emit: genes
    path 'strand_words.npy', emit: words
    path 'findings.json', emit: findings

    script:
    """
    stressrank-task ${task.cpus} code.zip transcripts ${fileOptions(names, inputs)} ${settings} --outdir .
    """

    stub:
    """
    touch transcripts.fa decoys.fa genes_of_transcripts.txt strand_words.npy findings.json
    """
}
