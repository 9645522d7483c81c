<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="mtqa" tests="3" failures="2" errors="0">
<testsuite name="original/job.xlf" tests="3" failures="2" errors="0" skipped="0">
<testcase classname="original/job.xlf" name="segment 1"></testcase>
<testcase classname="original/job.xlf" name="segment 2"><failure type="number" message="&quot;10 bar&quot; became &quot;16 barov&quot;.">&quot;10 bar&quot; became &quot;16 barov&quot;.
number (major): &quot;10 bar&quot; became &quot;16 barov&quot;
Source (en): The highest pressure is 10 bar.
Target (sk): Najvyšší tlak je 16 barov.
Line 4</failure></testcase>
<testcase classname="original/job.xlf" name="segment 3"><failure type="number" message="&quot;5 minutes&quot; became &quot;7 minút&quot;.">&quot;5 minutes&quot; became &quot;7 minút&quot;.
number (major): &quot;5 minutes&quot; became &quot;7 minút&quot;
Source (en): Wait 5 minutes.
Target (sk): Počkajte 7 minút.
Line 5</failure></testcase>
</testsuite>
</testsuites>
