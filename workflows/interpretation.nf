// GO enrichment and the ranking within regions, for each stress.

include { code; namedFiles } from './support'
include { ENRICHMENT } from '../modules/enrichment'
include { REGIONS } from '../modules/regions'

workflow INTERPRETATION {
    take:
    run
    ranked

    main:
    rankings = ranked.map { folder -> [folder.name, folder.resolve('ranking.tsv')] }
    ENRICHMENT(
        code('enrichment'),
        rankings,
        run.filter { r -> r.given.go_obo }.map { r -> namedFiles([genes: [r.genes], gene_ids: [r.gene_ids]] + r.given.subMap(['id_map', 'go_annotations', 'go_obo'])) },
    )
    REGIONS(code('regions'), rankings, run.filter { r -> r.regions }.map { r -> r.regions })

    results = ENRICHMENT.out.table.mix(REGIONS.out.table).map { path -> path.parent }
    findings = ENRICHMENT.out.findings

    emit:
    results
    findings
}
