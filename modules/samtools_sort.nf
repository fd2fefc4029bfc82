process SAMTOOLS_SORT {
    tag "${meta.id}"
    label 'process_medium'
    ext tool: 'samtools'

    input:
    tuple val(meta), path('unsorted')

    output:
    tuple val(meta), path("${meta.id}.bam"), emit: bam
    path "${meta.id}.bam.csi", emit: index
    path 'versions.yml', emit: versions

    script:
    // CSI, because BAI stops at 512 Mb and wheat's chromosomes do not.
    """
    samtools sort -@ ${task.cpus} -T sorting -o ${meta.id}.bam unsorted
    samtools index -c -@ ${task.cpus} ${meta.id}.bam
    echo "samtools: '\$(samtools --version | sed -n '1s/.* //p')'" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.bam ${meta.id}.bam.csi versions.yml
    """
}
