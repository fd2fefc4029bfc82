// --drop_downloads. Nextflow would repeat a task whose input is gone, so a counted sample's results are kept apart.

// Named after all that the counts depend on. The index's path changes with its inputs and with kallisto.
def keptFolder(sample, about, index) {
    def key = [sample.id, about.accessions, about.strandedness, index.toUriString()].toString()
    return workflow.workDir.resolve("counted/${key.sha256().take(32)}")
}

def keptFiles(folder) {
    return folder.resolve('complete').exists() ? folder.list().toList().toSorted().findAll { name -> name != 'complete' }.collect { name -> folder.resolve(name) } : []
}

def keepAndDrop(results, folder, reads) {
    folder.mkdirs()
    results.each { path -> path.copyTo(folder.resolve(path.name)) }
    folder.resolve('complete').text = ''
    reads.collect { path -> path.parent }.unique().each { download -> download.deleteDir() }
    return keptFiles(folder)
}
