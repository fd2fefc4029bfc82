// What the terminal shows while a run goes on and when it fails. Nextflow has no setting for any of this, so these
// reach into its session. Where a later Nextflow differs, they do nothing, and its own behaviour stands.

def watchTasks(secondsBetweenReports) {
    def timer = new java.util.Timer(true)
    def idleTicks = [count: 0]
    timer.schedule({ quietly { monitors().each { monitor -> restoreFreeCores(monitor, idleTicks) } } } as java.util.TimerTask, 2000, 2000)
    def period = 1000L * secondsBetweenReports
    timer.schedule({ quietly { monitors().each { monitor -> reportProgress(monitor, period) } } } as java.util.TimerTask, period, period)
}

def monitors() {
    return nextflow.Global.session.executorFactory.executors.values().collect { executor -> executor.monitor }.findAll()
}

// The local executor counts its free cores from two threads without a lock. Once it has lost one, a task that wants
// them all would wait for ever. With nothing running, all are free.
def restoreFreeCores(monitor, idleTicks) {
    if (!(monitor instanceof nextflow.processor.LocalPollingMonitor)) {
        return
    }
    def hasLostSome = monitor.availCpus != monitor.maxCpus || monitor.availMemory != monitor.maxMemory
    idleTicks.count = monitor.runningQueue.isEmpty() && hasLostSome ? idleTicks.count + 1 : 0
    if (idleTicks.count >= 2) {
        monitor.availCpus = monitor.maxCpus
        monitor.availMemory = monitor.maxMemory
        monitor.signal()
    }
}

def reportProgress(monitor, period) {
    def now = System.currentTimeMillis()
    def slow = monitor.runningQueue.toList().findAll { handler -> handler.startTimeMillis && now - handler.startTimeMillis >= period }
    slow.take(3).each { handler ->
        def minutes = (now - handler.startTimeMillis).intdiv(60000)
        def said = lastLines(handler.task.workDir.resolve('.command.out'), 1)
        log.info("${stepName(handler.task)} has run for ${minutes} min${said ? ': ' + said : '.'}")
    }
}

// Nextflow's account of a failed task, with its whole script, goes to .nextflow.log alone. Ours ends the run.
def explainFailures() {
    def metadata = workflow
    metadata.onComplete = {
        def text = failureText()
        if (text) {
            log.error(text)
        }
    }
    quietly {
        def replies = ch.qos.logback.core.spi.FilterReply
        def filter = { event -> event.formattedMessage?.startsWith('Error executing process') ? replies.DENY : replies.NEUTRAL }
        org.slf4j.LoggerFactory.getLogger('ROOT').iteratorForAppenders()
            .findAll { appender -> !(appender instanceof ch.qos.logback.core.FileAppender) }
            .each { appender ->
                def others = appender.copyOfAttachedFiltersList
                appender.clearAllFilters()
                ([filter as ch.qos.logback.core.filter.Filter] + others).each { one -> appender.addFilter(one) }
            }
    }
}

def failureText() {
    def fault = nextflow.Global.session.fault
    if (!fault?.task) {
        return null
    }
    def task = fault.task
    def said = task.workDir ? lastLines(task.workDir.resolve('.command.err'), 15) : ''
    def wasKilled = task.exitStatus in 130..145
    def cause = wasKilled ? 'It was killed, most often for want of memory or time. docs/clusters.md says how to give it more.' : said
    def lines = ["The step ${stepName(task)} failed.", cause ?: fault.report ?: fault.error?.message]
    lines << "Once that is put right, add -resume to keep the finished steps. The details are in ${task.workDir ? task.workDir.toUriString() + ' and ' : ''}.nextflow.log."
    return lines.join('\n\n')
}

def stepName(task) {
    return task.name.replaceFirst(/^([A-Z0-9_]+:)+/, '')
}

def lastLines(path, count) {
    return path.exists() ? new String(path.bytes, 'UTF-8').readLines().findAll().takeRight(count).join('\n') : ''
}

def quietly(action) {
    try {
        action.call()
    }
    catch (Exception failure) {
        log.debug("Watching the tasks failed: ${failure}")
    }
}
