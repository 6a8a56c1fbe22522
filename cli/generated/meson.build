# A folder of their own, since bash's completion has the name of the program.
documents = {
  'brine.1': [get_option('mandir') / 'man1', ['manual']],
  'brine': [get_option('datadir') / 'bash-completion/completions', ['completions', 'bash']],
  '_brine': [get_option('datadir') / 'zsh/site-functions', ['completions', 'zsh']],
  'brine.fish': [get_option('datadir') / 'fish/vendor_completions.d', ['completions', 'fish']],
}
foreach file, place : documents
  custom_target('document_' + file, output: file, command: [brine_cli, place[1]], capture: true,
    install: true, install_dir: place[0])
endforeach
