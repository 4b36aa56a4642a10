% Octave has no tables. This has as much of one as an exported function reads.
classdef table
  properties
    Properties
    columns
  end
  methods
    function self = table(columns, names, descriptions)
      self.columns = columns;
      self.Properties = struct('VariableNames', {names}, 'VariableDescriptions', {descriptions});
    end
    function found = subsref(self, path)
      if strcmp(path(1).subs, 'Properties')
        found = self.Properties.(path(2).subs);
      else
        found = self.columns{strcmp(self.Properties.VariableNames, path(1).subs)};
      end
    end
  end
end
