// Stands in for the Web Speech API, which needs a maker's service and installed voices.

window.speech = { read: [] };

window.SpeechRecognition = class {
  start() {
    window.speech.hear = (transcript, isFinal) =>
      this.onresult({ results: [{ 0: { transcript }, isFinal }] });
  }

  stop() {
    this.onend();
  }

  abort() {
    this.onend();
  }
};

window.SpeechSynthesisUtterance = class {
  constructor(text) {
    this.text = text;
  }
};

Object.assign(speechSynthesis, {
  getVoices: () => [
    { lang: "en-US", localService: false },
    { lang: "ur-PK", localService: true },
  ],
  speak: ({ text }) => text && window.speech.read.push(text),
  cancel: () => (window.speech.read = []),
});
