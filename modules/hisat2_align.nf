include { linkedIndex } from '../workflows/support'

process HISAT2_ALIGN {
    tag "${meta.id}"
    label 'process_high'
    ext tool: 'hisat2'

    input:
    tuple val(meta), path(first, arity: '1..*'), path(second, arity: '0..*')
    path 'index'
    path 'splice_sites.txt'
    val max_intron
    val keep // all, primary or positions

    output:
    tuple val(meta), path("${meta.id}.unsorted.bam"), emit: bam
    path "${meta.id}.hisat2.log", emit: log
    path 'versions.yml', emit: versions

    script:
    // Before `--`, HISAT2 does not split lists at commas.
    def reads = meta.paired ? "-1 ${first.join(' -1 ')} -2 ${second.join(' -2 ')}" : "-U ${first.join(' -U ')}"
    // HISAT2 names its pipes after its process ID, so in /tmp they would clash between containers.
    // With secondary alignments, how featureCounts pairs mates depends on their order.
    // Counting needs only positions and the last tag, NH. Leaving out the rest saves most of the disk.
    def slim = '''awk -F '\\t' -v OFS='\\t' '/^@/ { print; next } { print $1, $2, $3, $4, $5, $6, $7, $8, $9, "*", "*", $NF }' |'''
    """
    ${linkedIndex()}
    hisat2 --temp-directory . ${reads} -- -x genome -p ${task.cpus} --known-splicesite-infile splice_sites.txt --max-intronlen ${max_intron} \\
        --new-summary --summary-file ${meta.id}.hisat2.log ${task.ext.args ?: ''} |
        ${keep == 'positions' ? slim : ''} samtools view --fast ${keep == 'all' ? '' : '-F SECONDARY'} -o ${meta.id}.unsorted.bam -
    echo "hisat2: '\$(hisat2 --version | sed -n '1s/.* //p')'" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.unsorted.bam ${meta.id}.hisat2.log versions.yml
    """
}
