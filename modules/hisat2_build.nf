include { quote } from '../workflows/support'

process HISAT2_BUILD {
    label 'process_high'
    ext tool: 'hisat2'

    input:
    path fasta, stageAs: 'genome/*'

    output:
    path 'hisat2_index', emit: index

    script:
    // A plain index: one with splice sites built in needs hundreds of GB for a large genome.
    """
    gzip -cdf < ${quote(fasta)} > genome.fa
    mkdir hisat2_index
    hisat2-build -q -p ${task.cpus} ${task.ext.args ?: ''} genome.fa hisat2_index/genome
    rm genome.fa
    """

    stub:
    """
    mkdir hisat2_index
    """
}
