// Each accession's reads: from ENA, or failing that from NCBI.

include { code; options } from './support'
include { ENA_DOWNLOAD } from '../modules/ena_download'
include { SRA_DOWNLOAD } from '../modules/sra_download'

workflow DOWNLOADS {
    take:
    accessions
    given

    main:
    ENA_DOWNLOAD(accessions, code('download'), options([ena_url: given.ena_url, attempts: given.download_attempts]))
    undelivered = accessions
        .map { accession -> [accession, true] }
        .join(ENA_DOWNLOAD.out.reads, remainder: true)
        .filter { row -> row[2] == null }
        .map { row -> row[0] }
    SRA_DOWNLOAD(undelivered, given.download_attempts)

    reads = ENA_DOWNLOAD.out.reads
        .mix(SRA_DOWNLOAD.out.reads)
        .map { accession, paths -> [accession, paths instanceof Collection ? paths.toSorted() : [paths]] }
    versions = SRA_DOWNLOAD.out.versions

    emit:
    reads
    versions
}
