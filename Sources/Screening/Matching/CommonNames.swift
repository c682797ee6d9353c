/// Names so frequent in Tunisia that many customers share any two of them.
enum CommonNames {
  static let given = """
    محمد احمد علي يوسف صالح عمر حسن حسين عبدالله ابراهيم مصطفى محمود خالد كريم سامي امين حمزة بلال وليد
    ايمن انيس مهدي نبيل هشام طارق رضا لطفي منير سمير كمال عادل فتحي الحبيب الهادي نورالدين
    فاطمة مريم امال ايمان سارة ليلى سلمى هدى منى نادية سامية اسماء خديجة عائشة سعاد
    """
  static let families = """
    الطرابلسي الهمامي العياري الدريدي الجلاصي الغربي الوسلاتي الماجري الرياحي الفرشيشي العبيدي الجبالي
    المثلوثي السعيدي الحمدي اليعقوبي العمري النفزي الشابي المرزوقي البجاوي السويسي التونسي الزواري ساسي
    سالم عمار منصور سعيد رمضان
    """

  private static let words: [Word] = (given + " " + families).split(whereSeparator: \.isWhitespace)
    .flatMap { Name.forms(of: String($0)) }.flatMap(\.parts).map(\.word)

  static func includes(_ word: Word) -> Bool {
    words.contains { $0.difference(from: word)?.points ?? .max <= 6 }
  }
}
