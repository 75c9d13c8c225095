@echo off
rem Starts the kegver command from the jars in ..\lib. Honours JAVA_HOME and JAVA_OPTS.
setlocal DisableDelayedExpansion

rem All but the servers and the long checks are tuned for a short run, unless the user tunes Java.
set _short="@%~dp0..\lib\short-run.options"
for %%c in (serve database ca-csr shared offload audit ledger) do if "%~1"=="%%c" set "_short="
if defined JAVA_OPTS set "_short="

rem The client's archive has the program inside a runtime of its own.
set "_java=%~dp0..\runtime\bin\java.exe"
if not exist "%_java%" goto findJava
"%_java%" -Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr %_short% %JAVA_OPTS% org.kegver.cli.internal.KegverMain %*
exit /b %ERRORLEVEL%

:findJava
if defined JAVA_HOME goto fromJavaHome
set "_java="
for %%j in (java.exe) do set "_java=%%~$PATH:j"
if defined _java goto run
>&2 echo kegver: Java was not found. Install Java 17 or later, and put it on PATH or set JAVA_HOME.
exit /b 2

:fromJavaHome
set "_java=%JAVA_HOME:"=%\bin\java.exe"
if exist "%_java%" goto run
>&2 echo kegver: JAVA_HOME has no bin\java.exe. Point it at Java 17 or later, or unset it.
exit /b 2

:run
if exist "%~dp0..\lib\prover-cli-*.jar" goto start
>&2 echo kegver: ..\lib does not hold the program. Put bin on PATH instead of copying kegver.bat.
exit /b 2

:start
rem The service has jars of its own, so that no other command pays for loading them.
set "_lib=%~dp0..\lib"
set "_main=org.kegver.cli.internal.KegverMain"
if "%~1"=="serve" set "_lib=%~dp0..\lib\web"
if "%~1"=="database" set "_lib=%~dp0..\lib\web"
if "%~1"=="ca-csr" set "_lib=%~dp0..\lib\web"
if "%~1"=="serve" set "_main=org.kegver.web.internal.start.Main"
if "%~1"=="database" set "_main=org.kegver.web.internal.start.Main"
if "%~1"=="ca-csr" set "_main=org.kegver.web.internal.start.Main"

rem The JVM writes its own warnings to standard output, where they would corrupt a request or JSON.
"%_java%" -Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr %_short% %JAVA_OPTS% -cp "%_lib%\*" %_main% %*
exit /b %ERRORLEVEL%
