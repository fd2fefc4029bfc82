process SAMTOOLS_SORT {
    tag "${id}"
    label 'process_medium'
    ext tool: 'samtools'

    input:
    tuple val(id), val(paired), path('unsorted')

    output:
    tuple val(id), val(paired), path("${id}.bam"), emit: bam
    path "${id}.bam.csi", emit: index
    path 'versions.yml', emit: versions

    script:
    // CSI, because BAI stops at 512 Mb and wheat's chromosomes do not.
    """
    samtools sort -@ ${task.cpus} -T sorting -o ${id}.bam unsorted
    samtools index -c -@ ${task.cpus} ${id}.bam
    echo "samtools: '\$(samtools --version | sed -n '1s/.* //p')'" > versions.yml
    """
}
