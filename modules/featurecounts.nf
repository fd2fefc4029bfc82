process FEATURECOUNTS {
    tag "${meta.id}"
    label 'process_low'
    ext tool: 'subread'

    input:
    tuple val(meta), path('alignments.bam')
    path 'exons.saf'

    output:
    tuple val(meta), path("${meta.id}.counts.tsv"), emit: counts
    path 'versions.yml', emit: versions

    script:
    // All three strand settings, so that inferring or correcting a sample's strandedness recounts nothing.
    """
    version=\$(featureCounts -v 2>&1 | grep -Eo '[0-9]+(\\.[0-9]+)+')
    if [[ \$version =~ ^(1\\.|2\\.0\\.[01]\$) ]]; then
        echo "featureCounts \$version is too old: counting pairs needs 2.0.2 or later." >&2
        exit 1
    fi
    count() {
        featureCounts -F SAF -a exons.saf -s 0,1,2 -T ${task.cpus} ${task.ext.args ?: ''} "\$@" \\
            -o all.tsv alignments.bam alignments.bam alignments.bam 2>&1 | tee log >&2
    }
    # With no reads left there are no pairs to find. A table of zeros lets the sample's check name the cause.
    count ${meta.paired ? '-p --countReadPairs' : ''} || grep -q 'No paired-end reads' log
    if grep -q 'No paired-end reads' log; then count; fi
    # It can fail and still exit with 0; then there is no table, and this fails.
    grep -v '^#' all.tsv | cut -f 1,7-9 > ${meta.id}.counts.tsv
    rm all.tsv
    echo "subread: '\$version'" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.counts.tsv versions.yml
    """
}
