/// What a customer may be told of a decision. An agent picks a code and never types to the customer, so a
/// suspicion or a list cannot be given away.
package struct CustomerReasons: Sendable {
  /// Stands where the agent picked none, or the bank has dropped the code since.
  package static let general = "other"

  /// No agent picks it: it is given to a customer whose submission a restore has lost.
  static let lostSubmission = "submission_lost"

  /// By code, then by locale.
  private let texts: [String: [String: String]]
  private let steps: [String: StepName]

  /// The bank's own list replaces the usual one, and has `general` in any case.
  package init(_ own: [String: [String: String]] = [:], steps ownSteps: [String: StepName] = [:]) {
    steps = Self.usualSteps.merging(ownSteps) { _, own in own }
    texts =
      own.isEmpty ? Self.usual : own.merging([Self.general: Self.usual[Self.general]!]) { own, _ in own }
  }

  package var codes: [String] { texts.keys.sorted() }

  /// The step that a reason is about, and so that a product must have for it to be given.
  package func step(of code: String) -> StepName? { steps[code] }

  package func text(of code: String, in locales: String...) -> String {
    let texts = texts[code] ?? (code == Self.lostSubmission ? Self.loss : texts[Self.general]!)
    return (locales + ["fr"]).lazy.compactMap { texts[$0] }.first ?? texts.min { $0.key < $1.key }?.value
      ?? ""
  }

  private static let loss = [
    "fr": "À la suite d’un incident technique, merci de nous transmettre à nouveau vos informations.",
    "ar": "إثر عطل فني، يرجى إعادة إرسال معطياتك.",
    "en": "After a technical fault, please send us your details again.",
  ]

  private static let usualSteps: [String: StepName] = [
    "document_unreadable": .document, "document_expired": .document, "details_differ": .document,
    "selfie_unclear": .selfie, "address_unproven": .proofOfAddress,
  ]

  private static let usual = [
    general: [
      "fr": "Nous ne pouvons pas donner suite à votre demande en l’état.",
      "ar": "لا يمكننا قبول مطلبك على حالته الراهنة.",
      "en": "We cannot go ahead with your application as it stands.",
    ],
    "document_unreadable": [
      "fr": "La photo de votre pièce d’identité n’est pas lisible.",
      "ar": "صورة وثيقة هويتك غير واضحة.", "en": "The photo of your identity document cannot be read.",
    ],
    "document_expired": [
      "fr": "Votre pièce d’identité n’est plus valable.", "ar": "وثيقة هويتك منتهية الصلاحية.",
      "en": "Your identity document is no longer valid.",
    ],
    "details_differ": [
      "fr": "Les informations saisies ne correspondent pas à votre pièce d’identité.",
      "ar": "المعطيات التي أدخلتها لا تطابق وثيقة هويتك.",
      "en": "The details you entered do not match your identity document.",
    ],
    "selfie_unclear": [
      "fr": "Votre visage n’est pas assez visible sur la photo.", "ar": "وجهك غير واضح في الصورة.",
      "en": "Your face is not clear enough in the photo.",
    ],
    "address_unproven": [
      "fr": "Votre justificatif de domicile ne peut pas être accepté.",
      "ar": "لا يمكن قبول وثيقة إثبات عنوانك.", "en": "Your proof of address cannot be accepted.",
    ],
    "visit_branch": [
      "fr": "Merci de vous présenter en agence avec votre pièce d’identité.",
      "ar": "يرجى التوجه إلى أحد فروعنا مصحوبا بوثيقة هويتك.",
      "en": "Please come to a branch with your identity document.",
    ],
  ]
}
