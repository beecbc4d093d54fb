@echo off
rem Written by `advisor init`. Starts the hook on Windows, with the Node that ran init or else the one on the PATH.
setlocal
set NoDefaultCurrentDirectoryInExePath=1
set "advisor_node=@node@"
if not exist "%advisor_node%" set advisor_node=node
rem Reading a bundle of certificates would double Node's start. The client hands it on to what it runs.
if defined NODE_EXTRA_CA_CERTS set "ADVISOR_CA_CERTS=%NODE_EXTRA_CA_CERTS%"
set NODE_EXTRA_CA_CERTS=
"%advisor_node%" "%~dp0advisor-hook.cjs" %*
exit /b 0
