// GO enrichment and the ranking within regions, for each stress.

include { code } from './caching'
include { commandArguments; pick } from './support'
include { ENRICHMENT } from '../modules/enrichment'
include { REGIONS } from '../modules/regions'

workflow INTERPRETATION {
    take:
    run
    rankings // [meta, ranking]

    main:
    ontology = run
        .filter { r -> r.given.go_obo }
        .map { r -> commandArguments([genes: [r.genes], gene_ids: [r.gene_ids]] + pick(r.given, ['id_map', 'go_annotations', 'go_obo'])) }
    ENRICHMENT(code('enrichment'), rankings, ontology)
    REGIONS(code('regions'), rankings, run.filter { r -> r.regions }.map { r -> r.regions })

    // Each is named after its stress.
    folders = ENRICHMENT.out.results.mix(REGIONS.out.results).map { _meta, paths -> paths.first().parent }
    findings = ENRICHMENT.out.findings

    emit:
    folders
    findings
}
