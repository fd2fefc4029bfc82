process KALLISTO_INDEX {
    label 'process_high'
    ext tool: 'kallisto'

    input:
    path 'transcripts.fa'
    path 'decoys.fa'

    output:
    path 'kallisto.idx', emit: index

    script:
    // Decoys let it refuse the reads of introns and of unannotated copies, which would count for their likes.
    """
    options=(--index kallisto.idx --threads ${task.cpus})
    if [[ -s decoys.fa ]]; then
        options+=(--d-list decoys.fa)
    fi
    kallisto index "\${options[@]}" ${task.ext.args ?: ''} transcripts.fa
    """

    stub:
    """
    touch kallisto.idx
    """
}
