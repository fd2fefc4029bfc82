include { quote } from '../workflows/support'

process KALLISTO_INDEX {
    label 'process_high'
    ext tool: 'kallisto'

    input:
    path 'transcripts.fa'
    path genome, stageAs: 'genome/*'

    output:
    path 'kallisto.idx', emit: index

    script:
    // The genome lets it refuse the reads of introns and of unannotated copies, which would count for their likes.
    def decoys = genome ? "ln -s ${quote(genome)} decoys.fa" : ''
    """
    ${decoys}
    kallisto index --index kallisto.idx --threads ${task.cpus} ${genome ? '--d-list decoys.fa' : ''} ${task.ext.args ?: ''} transcripts.fa
    """

    stub:
    """
    touch kallisto.idx
    """
}
