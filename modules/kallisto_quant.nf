include { quote } from '../workflows/support'

// On several threads, kallisto learns the fragments' length from different reads each time, and the counts vary.
process KALLISTO_QUANT {
    tag "${meta.id}"
    label 'process_single'
    ext tool: 'kallisto'

    input:
    tuple val(meta), path(reads, stageAs: 'reads?/*', arity: '1..*'), val(paired), val(strandedness)
    path 'kallisto.idx'

    output:
    tuple val(meta), path("{${meta.id}.abundance.tsv,${meta.id}.kallisto.log,versions.yml}", arity: '3'), emit: results

    script:
    def strand = [forward: '--fr-stranded', reverse: '--rf-stranded', unstranded: ''][strandedness]
    // Single reads cannot show their fragments' length, so it is taken to be the usual one.
    def layout = paired ? '' : '--single --single-overhang --fragment-length 200 --sd 50'
    """
    # It fails where no read fits. A table of zeros lets the sample's check name the cause.
    kallisto quant --index kallisto.idx --output-dir . --plaintext ${strand} ${layout} ${task.ext.args ?: ''} \\
        ${reads.collect { read -> quote(read) }.join(' ')} 2>&1 | tee ${meta.id}.kallisto.log >&2 ||
        grep -q 'no reads pseudoaligned' ${meta.id}.kallisto.log
    cut -f 3,4 abundance.tsv > ${meta.id}.abundance.tsv
    rm abundance.tsv
    echo "kallisto: '\$(kallisto version | sed 's/.* //')'" > versions.yml
    """

    stub:
    """
    touch ${meta.id}.{abundance.tsv,kallisto.log} versions.yml
    """
}
