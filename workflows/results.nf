// The results folder holds one run, whole. Tasks publish into pipeline_info/unfinished, and their files take the
// place of the last run's only once all have succeeded. pipeline_info/files.json lists the files that are ours.

include { changesBetween } from './changes'
include { bulleted; readJson } from './support'

def resultsFolder(given) {
    return file(given.outdir, glob: false).toAbsolutePath().normalize()
}

def unfinishedFolder(given) {
    return resultsFolder(given).resolve('pipeline_info/unfinished')
}

// Where the report on reads will be if this run fails.
def failedReadsFolder(given) {
    def folder = holdsWholeRun(resultsFolder(given)) ? unfinishedFolder(given) : resultsFolder(given)
    return folder.resolve('multiqc')
}

// Takes the folder for this run, and fills it at the end. If the run is killed, its lock dies with it.
def claimResults(given) {
    def folder = resultsFolder(given)
    folder.resolve('pipeline_info').mkdirs()
    def lock = lockFolder(folder)

    def previous = ownFiles(folder.resolve('previous')).collect { name -> folder.resolve("previous/${name}") }
    def doomed = inputPaths(given).find { input ->
        input.startsWith(realPath(unfinishedFolder(given))) || previous.any { path -> realPath(path).startsWith(input) }
    }
    if (doomed) {
        error("This run would delete its own input, ${doomed}. Copy it out of ${folder}, or give another --outdir.")
    }
    if (workflow.stubRun && holdsWholeRun(folder)) {
        error("${folder} holds results, which a stub run would replace with empty files. Give another --outdir.")
    }
    if (given.demo && holdsWholeRun(folder) && !readJson(folder.resolve('pipeline_info/parameters.json')).demo) {
        error("${folder} holds results of real data, which the demo would replace. Give the demo another --outdir.")
    }
    unfinishedFolder(given).deleteDir()

    def metadata = workflow
    metadata.onComplete = {
        finishResults(given, metadata.success)
        lock?.close()
    }
}

// Buckets and some network disks have no locks.
def lockFolder(folder) {
    if (folder.fileSystem != java.nio.file.FileSystems.getDefault()) {
        return null
    }
    def lockFile = new java.io.RandomAccessFile(folder.resolve('pipeline_info/.lock').toFile(), 'rw')
    try {
        if (!lockFile.channel.tryLock()) {
            error("Another run is writing to ${folder}. Wait for it to end, or give another --outdir.")
        }
    }
    catch (java.io.IOException _unsupported) {
        log.warn("${folder} cannot be locked on this disk. Start no other run there until this one ends.")
    }
    return lockFile
}

// Nextflow only logs what a completion handler throws, so a failure here must end the run itself.
def finishResults(given, succeeded) {
    try {
        if (succeeded) {
            installResults(given, filesUnder(unfinishedFolder(given)))
            def verdicts = resultsFolder(given).resolve('pipeline_info/verdicts.txt')
            log.info("\n${verdicts.exists() ? verdicts.getText('UTF-8') : ''}The report${given.demo ? ', on simulated data,' : ''} is ${resultsFolder(given).resolve('report.html').toUriString()}")
        }
        else if (!holdsWholeRun(resultsFolder(given))) {
            def onReads = filesUnder(unfinishedFolder(given)).findAll { name -> name ==~ /multiqc\/.*|counts\/read_quality.tsv/ }
            if (onReads) {
                installResults(given, onReads)
            }
        }
    }
    catch (Exception failure) {
        log.error("The new results are in ${unfinishedFolder(given)}, and could not be put in place.\n${failure.message}")
        nextflow.Global.session.abort(new nextflow.exception.AbortRunException())
    }
}

def installResults(given, made) {
    def folder = resultsFolder(given)
    def unfinished = unfinishedFolder(given)
    def old = ownFiles(folder).findAll { name -> folder.resolve(name).exists() }
    def inputs = inputsAmong(old, given)
    def replaced = old - inputs
    def unchanged = made.findAll { name -> name in old && java.nio.file.Files.mismatch(folder.resolve(name), unfinished.resolve(name)) == -1 }
    def arriving = made - inputs.intersect(unchanged)

    // A -resume that changes nothing must not push the earlier results out of previous/.
    if (unchanged == made && !(replaced - made)) {
        unfinished.deleteDir()
        return
    }
    checkRoom(folder, arriving, replaced)
    if (holdsWholeRun(folder)) {
        def changes = changesBetween(folder, unfinished)
        keepAsPrevious(folder, replaced + earlierLogs(folder), changes)
        log.info("\n${changes}")
    }
    else {
        deleteFiles(folder, replaced)
    }
    listOwnFiles(folder, made + inputs)
    moveFiles(arriving, unfinished, folder)
    unfinished.deleteDir()
}

def keepAsPrevious(folder, names, changes) {
    def previous = folder.resolve('previous')
    def outdated = ownFiles(previous)
    checkRoom(previous, names + ['changes.txt'], outdated)
    deleteFiles(previous, outdated)
    listOwnFiles(previous, names + ['changes.txt'])
    moveFiles(names, folder, previous)
    previous.resolve('changes.txt').setText(changes, 'UTF-8')
}

def checkRoom(folder, arriving, leaving) {
    def inTheWay = (arriving - leaving)
        .collectMany { name -> [folder.resolve(name)] + foldersOf(name).collect { parent -> folder.resolve(parent) }.findAll { path -> path.isFile() } }
        .findAll { path -> path.exists() }
        .unique()
    if (inTheWay) {
        error(bulleted('They would replace these files, which are yours or are inputs. Move them, or give another --outdir, and add -resume:', inTheWay))
    }
}

// Earlier results that this run reads stay where they are, so that its command still works afterwards.
def inputsAmong(names, given) {
    def folder = realPath(resultsFolder(given))
    def examples = folder.resolve('simulated_inputs')
    // The demo's sample sheet names the reads beside it.
    def inputs = inputPaths(given).collect { input -> input.startsWith(examples) && !given.demo ? examples : input }
    return names.findAll { name -> inputs.any { input -> folder.resolve(name).startsWith(input) } }
}

def inputPaths(given) {
    def maybePaths = [given.regions, given.embeddings].findAll().collect { text -> file(text, glob: false) }
    def paths = given.values().findAll { value -> value instanceof List }.collectMany { listed -> listed }
    return (paths + maybePaths).findAll { path -> path.exists() }.collect { path -> realPath(path) }
}

def realPath(path) {
    return path.fileSystem == java.nio.file.FileSystems.getDefault() && path.exists() ? path.toRealPath() : path
}

def holdsWholeRun(folder) {
    def names = ownFiles(folder)
    return 'pipeline_info/parameters.json' in names && folder.resolve('pipeline_info/parameters.json').exists()
}

def ownFiles(folder) {
    def list = folder.resolve('pipeline_info/files.json')
    if (list.exists()) {
        return readJson(list)
    }
    return folder.resolve('pipeline_info/parameters.json').exists() ? unlistedResults(folder) : []
}

def listOwnFiles(folder, names) {
    def partial = folder.resolve('pipeline_info/files.json.partial')
    partial.parent.mkdirs()
    partial.setText(groovy.json.JsonOutput.prettyPrint(groovy.json.JsonOutput.toJson(names.toUnique().toSorted())), 'UTF-8')
    partial.moveTo(folder.resolve('pipeline_info/files.json'))
}

// Version 0.1.0 kept no list, so its results are known by their names.
def unlistedResults(folder) {
    def patterns = [
        alignments: /.*\.bam(\.csi)?/,
        counts: /(counts|corrected_counts|uncorrected_genes|read_quality)\.tsv/,
        expression: /((de|modules|module_traits|soft_threshold)_.*|interaction.*|pca)\.tsv/,
        features: /(gene_table|columns|folds|id_matches|unmatched_ids)\.tsv/,
        figures: /.*\.(png|pdf)/,
        model: /.*/,
        motifs: /.*\.(tsv|meme)/,
        multiqc: /multiqc_.*/,
        pipeline_info: /parameters\.json|versions\.yml|(timeline|execution_report|dag)\.html/,
        simulated_inputs: /.*/,
    ]
    def ofStress = /(ranking|metrics|regions|enrichment|study\/\w+)\.tsv|summary\.json/
    def found = folder.list().toList().collectMany { name ->
        def pattern = folder.resolve("${name}/ranking.tsv").exists() && folder.resolve("${name}/summary.json").exists() ? ofStress : patterns[name]
        pattern ? filesUnder(folder.resolve(name)).findAll { inner -> inner ==~ pattern }.collect { inner -> "${name}/${inner}".toString() } : []
    }
    return ['report.html'] + found
}

// Nextflow's trace, timeline, report and graph of other runs. They are written outside any task.
def earlierLogs(folder) {
    def config = nextflow.Global.session.config
    def current = ['trace', 'timeline', 'report', 'dag'].collect { scope -> config[scope].file.toString().tokenize('/').last() }
    return folder.resolve('pipeline_info').list().toList()
        .findAll { name -> name ==~ /(trace|timeline|execution_report|dag)_\d{4}-[\d_-]+\.(tsv|html)/ && !(name in current) }
        .collect { name -> "pipeline_info/${name}".toString() }
}

def filesUnder(folder) {
    def names = []
    if (folder.isDirectory()) {
        folder.eachFileRecurse(groovy.io.FileType.FILES) { path -> names << folder.relativize(path).toString() }
    }
    return names.toSorted()
}

def moveFiles(names, from, to) {
    names.each { name ->
        to.resolve(name).parent.mkdirs()
        from.resolve(name).moveTo(to.resolve(name))
    }
    deleteEmptyFolders(from, names)
}

def deleteFiles(folder, names) {
    names.each { name -> java.nio.file.Files.deleteIfExists(folder.resolve(name)) }
    deleteEmptyFolders(folder, names)
}

def deleteEmptyFolders(folder, names) {
    def deepestFirst = names.collectMany { name -> foldersOf(name) }.unique().toSorted().reverse()
    deepestFirst.collect { name -> folder.resolve(name) }.each { path ->
        if (path.isDirectory() && !path.isLink() && !path.list()) {
            path.delete()
        }
    }
}

// For a/b/c.tsv: a and a/b.
def foldersOf(name) {
    def parts = name.tokenize('/')
    return (1..<parts.size()).collect { depth -> parts.take(depth).join('/') }
}
