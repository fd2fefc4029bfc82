include { linkedReads } from '../workflows/support'

process TRIMMOMATIC {
    tag "${meta.id}"
    label 'process_medium'
    ext tool: 'trimmomatic'

    input:
    tuple val(meta), path(reads, stageAs: 'raw?/*', arity: '1..2')

    output:
    tuple val(meta), path('trimmed/*.fastq.gz', arity: '1..2'), emit: reads
    path '*.trimmomatic.log', emit: log
    path 'versions.yml', emit: versions

    script:
    def raw = linkedReads(meta.id, reads)
    def layout = reads.size() == 2 ? 'PE' : 'SE'
    def outputs = (1..reads.size()).collect { mate -> "trimmed/${meta.id}_${mate}.fastq.gz${layout == 'PE' ? ' /dev/null' : ''}" }
    """
    ${raw.link}
    mkdir trimmed
    export JAVA_TOOL_OPTIONS=-XX:ActiveProcessorCount=${task.cpus}

    # Debian names the program, and places its adapters, differently from everyone else.
    if command -v Trimmomatic${layout} >/dev/null; then
        program=Trimmomatic${layout}
        adapters=/usr/share/trimmomatic
        version=\$(dpkg-query --show --showformat '\${Version}' trimmomatic)
    else
        program='trimmomatic ${layout}'
        adapters=\$(dirname "\$(readlink -f "\$(command -v trimmomatic)")")/adapters
        version=\$(trimmomatic -version)
    fi
    cp "\$adapters/TruSeq3-${layout}.fa" adapters.fa

    \$program -threads ${task.cpus} -phred33 ${raw.names.join(' ')} ${outputs.join(' ')} \\
        ILLUMINACLIP:adapters.fa:2:30:10 ${task.ext.args ?: ''} 2>&1 | tee ${meta.id}.trimmomatic.log >&2
    # It exits with 0 even after an exception.
    if grep -q Exception ${meta.id}.trimmomatic.log; then exit 1; fi
    echo "trimmomatic: '\$version'" > versions.yml
    """

    stub:
    """
    mkdir trimmed
    touch trimmed/${meta.id}_{1..${reads.size()}}.fastq.gz ${meta.id}.trimmomatic.log versions.yml
    """
}
