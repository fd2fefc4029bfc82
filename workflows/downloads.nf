// Each accession's reads: from ENA, or failing that from NCBI.

include { code } from './caching'
include { options } from './support'
include { ENA_DOWNLOAD } from '../modules/ena_download'
include { SRA_DOWNLOAD } from '../modules/sra_download'

workflow DOWNLOADS {
    take:
    accessions // [id: accession]
    given

    main:
    ENA_DOWNLOAD(accessions, code('download'), options([ena_url: given.ena_url, attempts: given.download_attempts]))
    undelivered = accessions
        .map { meta -> [meta, true] }
        .join(ENA_DOWNLOAD.out.folder, remainder: true)
        .flatMap { meta, _wanted, folder -> folder ? [] : [meta] }
    SRA_DOWNLOAD(undelivered, given.download_attempts)

    folders = ENA_DOWNLOAD.out.folder.mix(SRA_DOWNLOAD.out.folder)
    reads = folders.map { meta, folder -> [meta, folder.list().findAll { name -> name.endsWith('.fastq.gz') }.toSorted().collect { name -> folder.resolve(name) }] }
    // Only sra-tools leaves one.
    versions = folders.map { _meta, folder -> folder.resolve('versions.yml') }.filter { path -> path.exists() }

    emit:
    reads
    versions
}
