@echo off
rem What hook.sh does, for Windows without Git Bash. Never fails.
setlocal
set NoDefaultCurrentDirectoryInExePath=1
if "%ADVISOR_DISABLE%"=="1" goto nothing
set "launcher=%LOCALAPPDATA%\advisor\data\advisor-hook.cmd"
set "config=%USERPROFILE%\.claude"
if defined CLAUDE_CONFIG_DIR set "config=%CLAUDE_CONFIG_DIR%"
set "checkout=%~dp0.."
if not exist "%checkout%\.claude-plugin\marketplace.json" set "checkout=%config%\plugins\marketplaces\advisor"

if not exist "%launcher%" if exist "%checkout%\dist\cli.js" node "%checkout%\dist\cli.js" init --launcher-only <nul >nul 2>&1
if not exist "%launcher%" call advisor init --launcher-only <nul >nul 2>&1
if not exist "%launcher%" goto unbuilt
"%launcher%" ADVISOR_VIA=claude ADVISOR_SCOPE=plugin

:unbuilt
if defined CURSOR_VERSION goto nothing
if not defined CLAUDE_PLUGIN_DATA set "CLAUDE_PLUGIN_DATA=%config%"
if exist "%CLAUDE_PLUGIN_DATA%\told-to-build-advisor" goto nothing
mkdir "%CLAUDE_PLUGIN_DATA%" 2>nul
type nul >"%CLAUDE_PLUGIN_DATA%\told-to-build-advisor"
echo {"systemMessage":"advisor is not built yet, so its plugin does nothing. In its marketplace's folder, run npm ci and then npm start."}
exit /b 0

:nothing
if defined CURSOR_VERSION echo {}
exit /b 0
